"""The records that every layer passes around: cases, prompts, responses, judgements and runs."""
