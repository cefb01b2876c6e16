"""One version of a prompt."""

from evalgate_core.domain.cases import Status
from evalgate_core.domain.fields import JsonObject, Name, Record, Text

UNSPECIFIED_PROMPT = "Unspecified prompt"


class Prompt(Record):
    """Name and label identify a version. `tools` are declarations in OpenAI's function form."""

    name: Name = UNSPECIFIED_PROMPT
    label: Name = "v1"
    text: Text = ""
    model: Text = ""
    status: Status = "active"
    tools: tuple[JsonObject, ...] = ()

    @property
    def title(self) -> str:
        return f"{self.name} · {self.label}"
