"""A form over a stored record, which keeps what was typed and overwrites nothing unseen.

Only the fields that the user changed are written. So a value that a widget cannot show exactly
survives a save, and an edit can be laid over one that was made meanwhile in another tab.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Generic, Self, TypeVar
from uuid import uuid4

import streamlit as st

from evalgate_core.errors import InputError
from evalgate_core.store.errors import ConflictError, NotFoundError
from evalgate_ui.diff import text_diff
from evalgate_ui.states import errors_shown

Stored = TypeVar("Stored")
Fields = dict[str, Any]

_FORMS = "forms"


class Form(ABC, Generic[Stored]):
    """`stored` is the record as it was opened, and None for a new one."""

    def __init__(self, address: str, stored: Stored | None) -> None:
        self.stored = stored
        self._address = address
        self._token = uuid4().hex
        self.opened = self.fields_of(stored)
        self._newer: Stored | None = None
        self._typed: Fields = {}
        self._readers: dict[str, tuple[str, Callable[[Any], Any]]] = {}

    @classmethod
    def open(cls, name: str, load: Callable[[], Stored | None]) -> Self:
        """The form on screen, or one left with unsaved changes, or else a fresh one."""
        address = f"{cls.__name__} {name}"
        held = st.session_state.setdefault(_FORMS, {})
        form: Self | None = held.get(address)
        if form is None or not (form.is_unsaved or form._is_on_screen()):
            form = held[address] = cls(address, load())
        return form

    @abstractmethod
    def fields_of(self, stored: Stored | None) -> Fields: ...

    @abstractmethod
    def write(self, seen: Stored | None, fields: Fields) -> Stored: ...

    @abstractmethod
    def reload(self, stored: Stored) -> Stored: ...

    @abstractmethod
    def link_back(self) -> None:
        """Draws a link that opens this form again."""

    def key(self, name: str) -> str:
        return f"{self._token}_{name}"

    @property
    def is_unsaved(self) -> bool:
        return bool(self._typed)

    def unsaved_badge(self) -> None:
        """Call it after the fields."""
        if self.is_unsaved:
            st.badge("Unsaved changes", color="orange")

    def close(self) -> None:
        st.session_state.get(_FORMS, {}).pop(self._address, None)

    def entry(
        self,
        widget: Callable[..., Any],
        name: str,
        label: str,
        show: Callable[[Any], Any] = lambda value: value,
        read: Callable[[Any], Any] = lambda value: value,
        **look: Any,
    ) -> Any:
        """A text or number box. `read` undoes `show`, or raises ValueError with the cause."""
        shown = show(self.opened[name])
        current = self._typed.get(name, shown)
        return self._field(partial(widget, label, value=current, **look), name, label, shown, read)

    def choice(self, name: str, label: str, options: Sequence[Any], **look: Any) -> None:
        shown = self.opened[name]
        options = list(dict.fromkeys([*options, shown, current := self._typed.get(name, shown)]))
        draw = partial(st.selectbox, label, options, options.index(current), **look)
        self._field(draw, name, label, shown, lambda chosen: chosen)

    def choices(self, name: str, label: str, options: Sequence[str], **look: Any) -> None:
        shown = list(self.opened[name])
        current = self._typed.get(name, shown)
        draw = partial(st.multiselect, label, options, current, **look)
        self._field(draw, name, label, shown, tuple)

    def fields(self) -> Fields:
        """The record as the form now has it."""
        return self.opened | self._changes()

    def save(self, asked: bool) -> Stored | None:
        """Saves if asked to, and draws any refusal or conflict. Returns what was saved."""
        with errors_shown():
            if asked:
                return self._write(self.stored, self.fields())
            if self._newer is not None and self._show_conflict(self._newer):
                return self._write(self._newer, self.fields_of(self._newer) | self._changes())
        return None

    def _write(self, seen: Stored | None, fields: Fields) -> Stored:
        try:
            saved = self.write(seen, fields)
        except ConflictError:
            self._newer = seen and self.reload(seen)
            st.rerun()
        except NotFoundError as error:
            self.stored = self._newer = None
            raise InputError(f"{error} Save again to add it anew.") from None
        self.close()
        return saved

    def _show_conflict(self, newer: Stored) -> bool:
        st.warning(
            "Nothing was saved, and your edits are still in the form. This is what changed:",
            title="Changed elsewhere since you opened it",
            icon=":material/warning:",
        )
        theirs = self.fields_of(newer)
        names = [name for name in theirs if theirs[name] != self.opened[name]]
        text_diff(_listed(self.opened, names), _listed(theirs, names))
        with st.container(horizontal=True):
            st.button("Discard my edits", on_click=self.close)
            return st.button("Save my edits on top")

    def _field(
        self,
        draw: Callable[..., Any],
        name: str,
        label: str,
        shown: Any,
        read: Callable[[Any], Any],
    ) -> Any:
        key = self._field_key(name)

        def note(value: Any) -> None:
            if value == shown:
                self._typed.pop(name, None)
            else:
                self._typed[name] = value

        self._readers[name] = (label, read)
        # The click that leaves a box may open another page, and then only the callback runs.
        value = draw(key=key, on_change=lambda: note(st.session_state[key]))
        note(value)
        return value

    def _field_key(self, name: str) -> str:
        """page.js finds a form's boxes by it."""
        return f"field_{self.key(name)}"

    def _changes(self) -> Fields:
        changes, problems = {}, []
        for name, value in self._typed.items():
            label, read = self._readers[name]
            try:
                changes[name] = read(value)
            except ValueError as error:
                problems.append(f"{label}: {error}")
        if problems:
            raise InputError("; ".join(problems))
        return changes

    def _is_on_screen(self) -> bool:
        # Streamlit forgets a widget's key once a run has passed without it.
        return any(self._field_key(name) in st.session_state for name in self._readers)


def unsaved_forms() -> list[Form[Any]]:
    held = st.session_state.get(_FORMS, {})
    return [form for form in held.values() if form.is_unsaved]


def unsaved_notice() -> None:
    """Leads back to each form that was left with edits, which nothing else would show."""
    if forms := unsaved_forms():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.badge("Unsaved changes", color="orange")
            for form in forms:
                form.link_back()
            st.caption("Runs use what was last saved.")


def as_json_text(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) if value else ""


def spelled(name: str) -> str:
    """`whole_word` as `Whole word`."""
    return name.replace("_", " ").capitalize().replace("Json", "JSON")


def _listed(fields: Fields, names: list[str]) -> str:
    def words(value: object) -> str:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    return "\n".join(f"{spelled(name)}: {words(fields[name])}" for name in names)
