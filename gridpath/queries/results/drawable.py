"""The notebook hook that every result has."""


class Drawable:
    __slots__ = ()

    def _repr_png_(self) -> bytes | None:
        from gridpath.render import notebook_png

        return notebook_png(self)
