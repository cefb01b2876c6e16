import pytest

from evalgate_core.models.families import JudgeRefused, require_other_family


@pytest.mark.parametrize(
    ("writer", "judge", "why"),
    [
        ("gpt-4o", "openai/o3-mini", "same family"),
        ("gemma3:4b", "google/gemini-2.5-pro", "same family"),
        ("us.anthropic.claude-sonnet-4", "claude-haiku-4-5", "same family"),
        ("Mixtral-8x7B", "ministral-3b", "same family"),
        ("meta-llama/Llama-3.3-70B", "deepseek-r1-distill-llama-70b", "same family"),
        ("gpt-4o", "my-finetune", "judge “my-finetune” cannot be told"),
        ("/opt/llama/model.gguf", "gpt-4o", "writer .* cannot be told"),
        ("", "gpt-4o", "not named"),
    ],
)
def test_a_judge_that_may_favour_the_writer_is_refused_unless_overridden(writer, judge, why):
    with pytest.raises(JudgeRefused, match=why):
        require_other_family(writer, judge)
    assert "overrode" in require_other_family(writer, judge, override=True)


@pytest.mark.parametrize(
    ("writer", "judge"),
    [
        ("gpt-4o", "anthropic/claude-sonnet-4.5"),
        ("HuggingFaceTB/SmolLM2-1.7B-Instruct", "ibm-granite/granite-3.3-2b-instruct"),
        ("ollama/qwen3:8b-gptq", "gpt-oss:20b"),
    ],
)
def test_a_judge_of_another_family_needs_no_note(writer, judge):
    assert require_other_family(writer, judge) is None
