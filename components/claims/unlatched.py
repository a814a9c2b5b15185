"""The relay cells as the 2009 paper has them in sleep (section IV C), to test its claim."""

from components.thalamus.relay_cells import RelayCells


class UnlatchedCells(RelayCells):
    """Asleep they are driven by whatever the cortex shows, so only the cells can lock on a dream.

    The drive is renewed whenever the box acts. Watch a cell's voltage, and it acts every `delay`.
    """

    def react(self) -> None:
        super().react()
        if self.bursting and not self.awake:
            self.turn()
