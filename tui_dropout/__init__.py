"""Dropout and momentum, with a generator simple enough to follow by hand."""

from typing import TYPE_CHECKING

__all__ = ["apply_dropout", "mask", "momentum_step", "uniforms"]
__version__ = "0.2.1"

if TYPE_CHECKING:
    from tui_dropout.core.interface import apply_dropout, mask, momentum_step, uniforms
else:

    def __getattr__(name):
        """NumPy loads on first use, so that the command line can prepare for it, or do without."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from tui_dropout.core import interface

        globals()[name] = getattr(interface, name)
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *__all__})
