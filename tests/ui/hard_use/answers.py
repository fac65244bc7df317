"""Answers whatever menu or dialog is open, at random."""

from PySide6.QtCore import Qt, QThread, QTimer
from PySide6.QtGui import QColor, QDrag
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QColorDialog,
    QInputDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
)

from tests.ui.hard_use.gestures import WORDS


class Answers:
    """Some hold up the action that opened them, so a timer attends to those from within their loops."""

    def __init__(self, monkey):
        self._monkey, self._level = monkey, 0
        self._timer = QTimer(singleShot=True, interval=5)
        self._timer.timeout.connect(self._attend_within)

    def __enter__(self):
        self._timer.start()

    def __exit__(self, *_):
        self._timer.stop()

    def attend(self):
        """Returns whether anything was open."""
        dice, popup, dialog = (
            self._monkey.dice,
            QApplication.activePopupWidget(),
            QApplication.activeModalWidget(),
        )
        if isinstance(popup, QMenu):
            self._choose(popup)
        elif popup and popup.findChild(QAbstractItemView):
            self._pick_from_list(popup)
        elif popup and dice.random() < 0.7:
            self._monkey.use_something_in(popup)
        elif popup:
            QTest.keyClick(popup.focusWidget() or popup, dice.choice([Qt.Key.Key_Return, Qt.Key.Key_Escape]))
        elif isinstance(dialog, QMessageBox):
            button = dice.choice(dialog.buttons())
            self._monkey.note(f"{dialog.text()[:80]!r}: {button.text()}")
            button.click()
        elif dialog:
            if isinstance(dialog, QColorDialog):
                dialog.setCurrentColor(QColor(dice.getrandbits(24)))
            elif isinstance(dialog, QInputDialog):
                dialog.setTextValue(dice.choice(WORDS))
            accepts = dice.random() < 0.7
            self._monkey.note(f"{type(dialog).__name__}: {accepts}")
            QTest.keyClick(dialog, Qt.Key.Key_Return if accepts else Qt.Key.Key_Escape)
        return bool(popup or dialog)

    def _attend_within(self):
        self._timer.start()
        outer, level = self._level, QThread.currentThread().loopLevel()
        if level > outer:
            self._level = level
            try:
                if not self.attend():
                    QDrag.cancel()
            finally:
                self._level = outer

    def _choose(self, menu):
        items = [each for each in menu.actions() if each.isEnabled() and each.isVisible() and each.text()]
        if not items or self._monkey.dice.random() < 0.05:
            menu.close()
            return
        item = self._monkey.dice.choice(items)
        self._monkey.note(item.text())
        menu.setActiveAction(item)
        if QApplication.activePopupWidget() is menu:
            QTest.keyClick(menu, Qt.Key.Key_Return)

    def _pick_from_list(self, popup):
        dice, field = self._monkey.dice, popup.focusWidget() or popup
        if isinstance(field, QLineEdit):
            QTest.keyClicks(field, dice.choice("aeiost"))
        QTest.keyClick(field, Qt.Key.Key_Home)
        for _ in range(steps := int(dice.expovariate(1 / 3))):
            QTest.keyClick(field, Qt.Key.Key_Down)
        self._monkey.note(f"item {steps}")
        QTest.keyClick(field, Qt.Key.Key_Return if dice.random() < 0.9 else Qt.Key.Key_Escape)
