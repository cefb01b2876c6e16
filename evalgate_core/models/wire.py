"""The parts of the OpenAI-compatible format that EvalGate reads. Other fields are ignored."""

from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, Field, WrapValidator, field_validator

from evalgate_core.domain.fields import Figure, Name


def _or_none(value: Any, validate: Any) -> Any:
    try:
        return validate(value)
    except ValueError:
        return None


# A figure that makes no sense (OpenRouter lists a variable price as -1) is one not given.
Amount = Annotated[Figure | None, WrapValidator(_or_none)]


class Function(BaseModel):
    name: Name
    arguments: Any = None


class Call(BaseModel):
    function: Function


class Message(BaseModel):
    content: str | None = None
    refusal: str | None = None
    tool_calls: list[Call] | None = None
    function_call: Function | None = None

    @property
    def functions(self) -> list[Function]:
        """Some servers still use the older field for a single call, and some fill in both."""
        calls = [call.function for call in self.tool_calls or ()]
        older = self.function_call
        return [*calls, older] if older and older not in calls else calls

    @field_validator("content", mode="before")
    @classmethod
    def _join_parts(cls, content: Any) -> Any:
        if isinstance(content, list):
            return "".join(str(p.get("text") or "") for p in content if isinstance(p, dict))
        return content


class Choice(BaseModel):
    message: Message = Message()
    finish_reason: str | None = None
    error: Any = None


class InputDetails(BaseModel):
    cached_tokens: Amount = None


class Tokens(BaseModel):
    prompt_tokens: Amount = None
    completion_tokens: Amount = None
    prompt_tokens_details: InputDetails | None = None
    cost: Amount = Field(default=None, validation_alias=AliasChoices("cost", "estimated_cost"))


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)
    usage: Tokens | None = None


class Pricing(BaseModel):
    """Dollars a token, under OpenRouter's names or Vercel's.

    Together's list has Vercel's names but counts in millions of tokens; `hourly` gives it away.
    """

    input: Amount = Field(default=None, validation_alias=AliasChoices("prompt", "input"))
    output: Amount = Field(default=None, validation_alias=AliasChoices("completion", "output"))
    hourly: Amount = None


class ListedModel(BaseModel):
    id: Name
    pricing: Annotated[Pricing | None, WrapValidator(_or_none)] = None
