"""The inspector: the effect's inputs, the selected emitter, the stage and the effect itself."""

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QToolButton, QWidget

from billow.model.effect import Effect
from billow.model.emitter import Emitter
from billow.model.node import Node
from billow.ui import theme, widgets
from billow.ui.document import Document
from billow.ui.inspector.knobs import KnobsRow
from billow.ui.inspector.row import Place, Row, shown_at
from billow.ui.inspector.rows import add_button, field_rows, row_for

_OPEN_AT_FIRST = ("Inputs", "Emission", "Shape", "Launch")
_EMITTER_LIST_FIELDS = ("name", "enabled")


class FieldsRow(Row):
    """Some of a node's fields."""

    def __init__(self, place: Place, leaving: Collection[str]) -> None:
        super().__init__(place)
        self.label.hide()
        self._leaving = leaving

    def form(self, value: Node) -> object:
        return type(value)

    def build(self, value: Node) -> list[Row]:
        return field_rows(self.place, value, self._leaving)


class Section(QWidget):
    """A heading that folds. Its rows exist only while it is open."""

    def __init__(
        self, title: str, help: str, place: Callable[[], Place | None], make: Callable[[Place], Row]
    ) -> None:
        super().__init__()
        self.row: Row | None = None
        self._place, self._make = place, make
        self.heading = widgets.configured(
            QToolButton(), objectName="heading", text=title, toolTip=widgets.tooltip(help)
        )
        self.heading.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.heading.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.heading.clicked.connect(lambda: self.open(not self._open))
        self._layout, self.head = widgets.stack(self, spacing=5), widgets.stack(None, across=True)
        self._layout.addLayout(self.head)
        self.head.addWidget(self.heading)
        self.open(title in _OPEN_AT_FIRST)

    def open(self, open: bool = True) -> None:
        self._open = open
        self.heading.setIcon(theme.icon("chevron-down" if open else "chevron-right"))
        self.refresh()

    def refresh(self) -> None:
        place = self._place()
        if self.parentWidget():
            self.setVisible(place is not None)
        self.row = shown_at(place if self._open else None, self.row, self._make, self._layout)


class Inspector(QScrollArea):
    def __init__(self, document: Document) -> None:
        super().__init__()
        widgets.configured(self, widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(310)
        self._document = document
        self._emitter = widgets.plain_label(faint=True)
        self._emitter.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setWidget(content := QWidget())
        self._layout = widgets.stack(content, margin=6, spacing=6)
        self.sections: dict[str, Section] = {}

        root = Place(document, (), Effect)
        inputs = root.field(Effect, "inputs")
        self._add(inputs, lambda: inputs, KnobsRow).head.addWidget(add_button(inputs))
        self._layout.addWidget(self._emitter)
        for name in Emitter.model_fields:
            if name not in _EMITTER_LIST_FIELDS:
                self._add(root.field(Emitter, name), partial(self._of_emitter, name), row_for)
        self._layout.addWidget(widgets.plain_label("The whole effect", faint=True))
        stage = root.field(Effect, "stage")
        self._add(stage, lambda: stage.but(label=""), row_for)
        events = root.field(Effect, "events")
        self._add(events, lambda: events.but(label=""), row_for)
        own = partial(FieldsRow, leaving=("inputs", "emitters", "events", "stage"))
        self._add(root.but(label="Effect", help="Its name, seed and timeline."), lambda: root, own)
        self._layout.addStretch()
        document.changed.connect(self.refresh)
        document.inputs_moved.connect(self.refresh)
        document.selection_changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        selected = self._document.selected
        self._emitter.setText(f"Emitter: {self._document.get(selected).name}" if selected else "No emitters")
        for section in self.sections.values():
            section.refresh()

    def _add(
        self, heading: Place, place: Callable[[], Place | None], make: Callable[[Place], Row]
    ) -> Section:
        section = self.sections[heading.label] = Section(heading.label, heading.help, place, make)
        self._layout.addWidget(section)
        return section

    def _of_emitter(self, name: str) -> Place | None:
        selected = self._document.selected
        return (
            Place(self._document, selected, Emitter).field(Emitter, name).but(label="") if selected else None
        )
