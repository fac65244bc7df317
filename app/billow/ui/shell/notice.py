"""The strip above the viewport that reports missing files and errors in drawing the effect."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from billow.editing import edit
from billow.files import assets
from billow.model.effect import Effect
from billow.model.errors import BillowError
from billow.model.labels import with_labels
from billow.model.node import Address, Node, references, spec_of
from billow.ui.document import Document
from billow.ui.file_use import drops
from billow.ui.file_use.volume_files import with_its_sequence
from billow.ui.shell.storage.linked_files import LinkedFiles
from billow.ui.widgets import dialogs, widgets

_MOST_LINES = 3


class Notice(QWidget):
    def __init__(self, document: Document, files: LinkedFiles) -> None:
        super().__init__()
        self._document, self._files = document, files
        self._errors: list[BillowError] = []
        self.setObjectName("notice")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.label = widgets.configured(widgets.plain_label(), wordWrap=True, minimumWidth=100)
        self.relink = widgets.configured(QPushButton("Relink…"), focusPolicy=Qt.FocusPolicy.NoFocus)
        self.relink.clicked.connect(self._relink)
        layout = widgets.stack(self, across=True, margin=6)
        layout.addWidget(self.label, 1)
        layout.addWidget(self.relink)
        files.checked.connect(self._refresh)
        self.hide()

    def show_errors(self, errors: list[BillowError]) -> None:
        self._errors = errors
        self._refresh()

    def _refresh(self) -> None:
        lines = [line for each in (*self._files.problems, *self._errors) for line in str(each).splitlines()]
        self.label.setText(
            "\n".join(with_labels(self._document.effect, each) for each in lines[:_MOST_LINES])
        )
        self.relink.setHidden(not self._files.problems)
        self.setVisible(bool(lines))

    def _relink(self) -> None:
        """Replaces the first file that has a problem, wherever the effect uses it."""
        document, address = self._document, self._files.problems[0].address
        owner: Node = document.get(address[:-1])
        old, (kind,) = document.get(address), spec_of(type(owner), str(address[-1])).kinds
        if new := dialogs.file_to_open(self, "Find the file", old, drops.FILTERS[kind]):
            new = with_its_sequence(new) if kind == "volume" else new
            uses = [place for place, file, _ in references(document.effect, "file") if old and file == old]
            document.apply("Relink", lambda effect: _relinked(effect, [address, *uses], new))


def _relinked(effect: Effect, addresses: list[Address], file: str) -> Effect:
    after = edit.replace_all(effect, dict.fromkeys(addresses, file))
    for address in addresses:
        assets.check_model(edit.get(after, address[:-1]))
    return after
