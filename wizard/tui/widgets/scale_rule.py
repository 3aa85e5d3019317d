"""A scale rule's questions: the kinds that its workload can have, and a field for each setting of a KEDA scaler."""

from collections.abc import Mapping
from typing import Any

from textual.widget import Widget

from wizard.answers.base import Section
from wizard.answers.containers import ScaleRule
from wizard.answers.questions import AnswerPath, questions
from wizard.azure import limits, scalers
from wizard.azure.scalers import SCALERS, Scaler
from wizard.interview import notation
from wizard.interview.draft import Draft
from wizard.interview.interview import Interview
from wizard.interview.outline import Entry
from wizard.tui import look
from wizard.tui.dialogs import Offer
from wizard.tui.menus import NOT_LISTED, summary
from wizard.tui.widgets.controls import Line, Menu
from wizard.tui.widgets.field import ChoiceField, Field, LinesField, PickedField, options_of
from wizard.tui.widgets.part import Part

_OF_RUNNING_REPLICAS = ("http", "tcp", *limits.LOAD_SCALERS)


def scale_rule_parts(interview: Interview, section: type[Section], entry: Entry) -> list[Part]:
    """Empty for a question that needs nothing special."""
    match entry.path if section is ScaleRule else ():
        case ("kind",):
            return [KindField(interview, entry)]
        case ("type",):
            return [PickedField(interview, entry, scaler_menu), Settings(interview)]
        case ("metadata",) | ("auth",):
            return [OtherSettingsField(interview, entry)]
    return []


def _suits(kind: str, path: AnswerPath) -> bool:
    return path[0] != "jobs" or kind not in _OF_RUNNING_REPLICAS


def scaler_menu(draft: Draft, path: AnswerPath) -> Menu:
    names = [name for name in (*SCALERS, *sorted(scalers.NAMES - SCALERS.keys())) if _suits(name, path)]
    titles = {name: scaler.title for name, scaler in SCALERS.items()}
    current = draft.meaning(path) or notation.one_line(draft.get(path))
    offers = [Offer(name, (name, titles.get(name, ""))) for name in names]
    return Menu(("Scaler", "Scales on"), offers, current, summary(current, titles.get(current, "")), NOT_LISTED)


class KindField(ChoiceField):
    def load(self, raw: Any) -> None:
        chosen = self.interview.draft.meaning(self.path)
        options = options_of(self.entry).items()
        self.control.options = {kind: label for kind, label in options if kind == chosen or _suits(kind, self.path)}
        super().load(raw)


def _scaler_of(draft: Draft, rule: AnswerPath) -> Scaler | None:
    return None if draft.waits_for((*rule, "type")) else SCALERS.get(draft.meaning((*rule, "type")))


def _mapping(draft: Draft, path: AnswerPath) -> dict[str, Any]:
    given = draft.get(path)
    return given if isinstance(given, dict) else {}


def _shows(setting: scalers.Field, key: str) -> bool:
    return setting.in_auth if key == "auth" else setting.in_metadata


class SettingField(Field):
    """One entry of the rule's metadata or, if it comes from a secret, of its secrets."""

    control: Line

    def __init__(self, interview: Interview, setting: scalers.Field) -> None:
        asked, text = questions(ScaleRule)["metadata"], setting.help
        if setting.secret:
            text += " Give the name of one of the workload's secrets, never the value."
        elif setting.in_auth:
            text += " Write {secret: its-name} to take it from a secret."
        question = asked.question._replace(label=setting.name, help=text)
        super().__init__(interview, Entry(("metadata", setting.name), asked._replace(question=question), None))
        self._setting = setting
        self.control = Line("", self.typed)

    def is_asked(self) -> bool:
        return True

    def follow(self) -> None:
        draft, rule, setting = self.interview.draft, self.path[:-2], self._setting
        secret = _mapping(draft, (*rule, "auth")).get(setting.name) if setting.in_auth else None
        text = notation.one_line(secret or (draft.get(self.path) if setting.in_metadata else None))
        held = rule, text if setting.secret or not secret else f"{{secret: {text}}}"
        if held != self._loaded and not (self.control.has_focus and self._loaded == (rule, None)):
            self.control.load(held[1])
        self._loaded = held
        self.control.placeholder = self._hint(_scaler_of(draft, rule), bool(draft.meaning((*rule, "identity"))))

    def _hint(self, scaler: Scaler | None, identity: bool) -> str:
        setting = self._setting
        needed = scaler and any(options[0][0] == setting.name for options in scaler.required(identity))
        example = " or ".join(setting.choices) or (f"e.g. {setting.example}" if setting.example else "")
        words = "a secret's name" if setting.secret else setting.default or example
        return ": ".join(filter(None, ("needed" if needed else "", words)))

    def typed(self, value: Any) -> None:
        rule, setting = self.path[:-2], self._setting
        secret = notation.secret_named(value) or (value if setting.secret else None) if setting.in_auth else None
        changes = {}
        for key, given in (("auth", secret), ("metadata", None if secret else value)):
            if _shows(setting, key):
                entries = _mapping(self.interview.draft, (*rule, key)) | {setting.name: given}
                changes[*rule, key] = {name: item for name, item in entries.items() if item or name != setting.name}
        # The control already shows it, perhaps in another spelling.
        self._loaded = rule, None
        self.interview.answer(changes, typing_in=self.path)


class Settings(Part):
    """The fields of the chosen scaler. Their findings stand under the rule's metadata, just below."""

    def __init__(self, interview: Interview) -> None:
        super().__init__(interview)
        self._fields: dict[str, list[SettingField]] = {}

    def show(self, section: AnswerPath) -> None:
        self.path, scaler = section, _scaler_of(self.interview.draft, section)
        if scaler and scaler.title not in self._fields:
            self._fields[scaler.title] = [SettingField(self.interview, setting) for setting in scaler.fields]
            if self.is_attached:
                self.mount_all(self._fields[scaler.title])
        for title, fields in self._fields.items():
            for field in fields:
                if scaler and title == scaler.title:
                    field.show(section)
                else:
                    field.display = False

    def compose(self) -> list[Widget]:
        return [field for fields in self._fields.values() for field in fields if not field.is_attached]

    def holds(self, path: AnswerPath) -> bool:
        return False


class OtherSettingsField(LinesField):
    """The entries that have no field of their own."""

    _apart: Mapping[str, Any] = {}

    def follow(self) -> None:
        scaler, key = _scaler_of(self.interview.draft, self.path[:-1]), self.asked.key
        self.control.placeholder = look.stacked("" if scaler else self.asked.question.hint)
        given = self.interview.draft.get(self.path)
        # While a line is being typed here, it stays here.
        if (self.path, given) != self._loaded or not self.control.has_focus:
            apart = [setting.name for setting in scaler.fields if _shows(setting, key)] if scaler else []
            entries = _mapping(self.interview.draft, self.path)
            self._loaded, self._apart = (self.path, given), {name: entries[name] for name in entries if name in apart}
            rest = {name: value for name, value in entries.items() if name not in apart} if entries else given
            if self.control.text != notation.pairs_to_text(rest):
                self.load(rest)

    def caption(self) -> str:
        label = super().caption()
        return f"Other {label.lower()}" if _scaler_of(self.interview.draft, self.path[:-1]) else label

    def typed(self, value: Any) -> None:
        super().typed({**self._apart, **value})
