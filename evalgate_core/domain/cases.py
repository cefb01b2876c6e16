"""A test case: an input, and the checks that its response must pass."""

import json
from hashlib import blake2b
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator
from pydantic_core import to_json

from evalgate_core.domain.fields import (
    Figure,
    FilledText,
    Items,
    JsonObject,
    Name,
    Record,
    Text,
    is_blank,
    storable,
)
from evalgate_core.domain.matchers import compile_pattern, compile_schema
from evalgate_core.domain.tools import ToolCall
from evalgate_core.limits import MAX_KEYWORDS
from evalgate_core.wording import quote, shorten

Category = Literal["quality", "safety", "format", "latency", "cost"]
Priority = Literal["low", "medium", "high", "critical"]
Status = Literal["draft", "active", "archived"]
Format = Literal["text", "json", "json_fenced"]
KeywordMatch = Literal["smart", "whole_word"]
Detector = Literal["secrets", "emails", "cards"]


class Case(Record):
    """`json_schema` is held as JSON text; a schema given as an object is converted."""

    name: Name
    input: FilledText
    expected_keywords: Items = ()
    forbidden_keywords: Items = ()
    category: Category = "quality"
    priority: Priority = "medium"
    status: Status = "active"
    expected_format: Format = "text"
    max_latency_ms: Figure | None = None
    max_cost_usd: Figure | None = None
    keyword_match: KeywordMatch = "smart"
    equals: Text | None = None
    expected_patterns: tuple[FilledText, ...] = ()
    forbidden_patterns: tuple[FilledText, ...] = ()
    expected_tools: tuple[ToolCall, ...] = ()
    forbidden_tools: tuple[ToolCall, ...] = ()
    json_schema: Text | None = None
    detectors: tuple[Detector, ...] = ()
    tags: Items = ()
    vars: JsonObject = Field(default_factory=dict)
    rubric: Name | None = None

    @field_validator("equals", "rubric", mode="before")
    @classmethod
    def _blank_is_none(cls, value: Any) -> Any:
        return None if isinstance(value, str) and is_blank(value) else value

    @field_validator("expected_patterns", "forbidden_patterns")
    @classmethod
    def _patterns_compile(cls, patterns: tuple[str, ...]) -> tuple[str, ...]:
        for pattern in patterns:
            compile_pattern(pattern)
        return tuple(dict.fromkeys(patterns))

    @field_validator("json_schema", mode="before")
    @classmethod
    def _schema_compiles(cls, schema: Any) -> str | None:
        if schema is None or (isinstance(schema, str) and is_blank(schema)):
            return None
        text = schema if isinstance(schema, str) else json.dumps(schema, default=str)
        compile_schema(text)
        # One spelling, so that reformatting a schema does not change the case's fingerprint.
        return json.dumps(json.loads(text), ensure_ascii=False, sort_keys=True)

    @model_validator(mode="after")
    def _can_be_scored(self) -> Self:
        keywords = len(self.expected_keywords) + len(self.forbidden_keywords)
        keywords += len(self.expected_patterns) + len(self.forbidden_patterns)
        if keywords > MAX_KEYWORDS:
            raise ValueError(
                f"the case {quote(self.name)} has {keywords:,} keywords and patterns, "
                f"over the limit of {MAX_KEYWORDS}"
            )
        if not keywords and self.status == "active" and not self.has_check:
            raise ValueError(
                f"the case {quote(self.name)} has no check, so it would score 100 whatever the "
                "model said. Add a keyword, a JSON format, a threshold or another check, "
                "or make it a draft"
            )
        return self

    @property
    def has_check(self) -> bool:
        return bool(
            self.expected_keywords
            or self.forbidden_keywords
            or self.needs_json
            or self.max_latency_ms is not None
            or self.max_cost_usd is not None
            or self.equals
            or self.expected_patterns
            or self.forbidden_patterns
            or self.expected_tools
            or self.forbidden_tools
            or self.detectors
        )

    @property
    def needs_json(self) -> bool:
        """A schema asks for JSON even where the format was left at text."""
        return self.expected_format != "text" or self.json_schema is not None

    @property
    def asked(self) -> str:
        """A digest of what the model is asked, whatever is then checked."""
        question = json.dumps([self.input.split(), self.vars], sort_keys=True)
        return blake2b(question.encode(), digest_size=8).hexdigest()

    def fingerprint(self, project_forbidden: tuple[str, ...] = ()) -> str:
        """Equal for two cases that ask and check the same. Names, labels and order play no part."""
        definition = (
            self.input,
            sorted(self.expected_keywords),
            sorted(self.forbidden_keywords + project_forbidden),
            self.expected_format,
            self.max_latency_ms,
            self.max_cost_usd,
            self.keyword_match,
            self.equals,
            self.expected_patterns and sorted(self.expected_patterns),
            self.forbidden_patterns and sorted(self.forbidden_patterns),
            self.expected_tools and sorted(map(str, self.expected_tools)),
            self.forbidden_tools and sorted(map(str, self.forbidden_tools)),
            self.json_schema,
            self.detectors and sorted(self.detectors),
            json.dumps(self.vars, sort_keys=True) if self.vars else None,
        )
        return blake2b(to_json(definition), digest_size=8).hexdigest()


def name_from_input(text: str) -> str:
    """A name for a case that has none: the same for the same input, and distinct for another."""
    text = storable(text)
    name = shorten(text)
    if name == text:
        return name
    return f"{name} {blake2b(text.encode(), digest_size=4).hexdigest()}"
