"""Who stands where."""

import heapq
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .cells import Cell, Indices, cell_of, cells_of
from .checking import Team
from .errors import InvalidValueError, LimitError, UnknownNameError, unknown_name
from .ground import Ground
from .guard import Guard
from .limits import MAX_CREATURES
from .store import Parts, Store

# A creature has a slot in these parts. A free slot has the span 0.
ANCHOR = "anchor"  # the flat index of its own cell
SPAN = "span"  # the side of the block that it occupies now
WHO = "who"  # {slot: (name, team, size)}


@dataclass(frozen=True, slots=True)
class Creature:
    """A placed creature, as it stood when it was looked up. It occupies `span` × `span` cells from `cell`."""

    name: str
    cell: Cell
    team: Team
    size: int
    span: int
    crowded: bool


def unknown_creature(name: Any, placed: Iterable[str]) -> UnknownNameError:
    """Return the error for a name that is not placed. Only so many names are searched for a likely one."""
    return unknown_name("creature", name, list(placed)[:2000], "Add one with world.place(name, cell).")


class Roster(Store):
    """The placed creatures. The log holds a slot, or an array of slots whose creatures only moved."""

    __slots__ = ("_cover", "_free", "_ground", "_large", "slots")

    def __init__(self, ground: Ground, parts: Parts | None = None) -> None:
        super().__init__(parts or {ANCHOR: _NOBODY, SPAN: _NOBODY, WHO: {}}, 0)
        self._ground = ground
        self._cover = _NOBODY  # how many creatures occupy each cell
        self._free: list[int] = []  # a heap, so that the next slot does not depend on history
        self._large: set[int] = set()
        self.slots: dict[str, int] = {}
        if parts:
            self._recount()

    def _recount(self) -> None:
        self._free = np.flatnonzero(self.parts[SPAN] == 0).tolist()
        self._cover = np.zeros(self._ground.cells, np.int32)
        who, placed = self.parts[WHO], self.slots
        self.slots, self._large = {}, set()
        order = {name: number for number, name in enumerate(placed)}
        for slot in sorted(who, key=lambda slot: order.get(who[slot][0], len(order))):
            self._enrol(slot, who[slot][0], who[slot][2])
            self._cover[self._body(slot)] += 1

    def parts_in_order(self) -> Parts:
        """Return the parts with `WHO` in the order of placing, which an edit that was rolled back may have lost."""
        return self.parts | {WHO: {slot: self.parts[WHO][slot] for slot in self.slots.values()}}

    def slot_of(self, name: Any) -> int:
        """Return a creature's slot, or raise `UnknownNameError`."""
        slot = self.slots.get(name) if isinstance(name, str) else None
        if slot is None:
            raise unknown_creature(name, self.slots)
        return slot

    def slots_of(self, names: list[Any]) -> Indices:
        """Return the slots of many creatures."""
        try:
            return np.fromiter(map(self.slots.__getitem__, names), np.int64, len(names))
        except (KeyError, TypeError):
            return np.array([self.slot_of(name) for name in names], np.int64)

    def describe(self, slot: int) -> Creature:
        name, team, size = self.parts[WHO][slot]
        cell = cell_of(self.parts[ANCHOR][slot], self._ground.shape)
        crowded = bool((self._cover[self._body(slot)] > 1).any())
        return Creature(name, cell, team, size, int(self.parts[SPAN][slot]), crowded)

    def place(self, name: str, anchor: int, team: Team, size: int, share: bool) -> None:
        if name in self.slots:
            raise InvalidValueError(f"{name!r} is already placed. Use world.move to move it.")
        if len(self.slots) >= MAX_CREATURES:
            raise LimitError(f"A world is limited to {MAX_CREATURES:,} creatures.")
        span = self._fitting_span(name, anchor, size)
        if not share and self.slots:
            self._check_vacant(name, anchor, span, None)
        if not self._free:
            self._add_slots()
        slot = self._free[0]
        self._put(slot, anchor, span)
        heapq.heappop(self._free)
        self.write(WHO, slot, (name, team, size))
        self._enrol(slot, name, size)

    def move(self, name: str, anchor: int, share: bool) -> None:
        slot = self.slot_of(name)
        if anchor != self.parts[ANCHOR][slot]:
            span = self._fitting_span(name, anchor, self.parts[WHO][slot][2])
            if not share:
                self._check_vacant(name, anchor, span, slot)
            self._put(slot, anchor, span)

    def move_many(self, names: list[Any], anchors: Indices, share: bool) -> None:
        slots = self.slots_of(names)
        ordered = np.sort(slots)
        if (twice := ordered[1:][ordered[1:] == ordered[:-1]]).size:
            raise InvalidValueError(f"{self.parts[WHO][twice[0]][0]!r} is named twice in one move.")
        self.move_slots(slots, anchors, share)

    def move_slots(self, slots: Indices, anchors: Indices, share: bool) -> None:
        moving = self.parts[ANCHOR][slots] != anchors
        slots, anchors = slots[moving], anchors[moving]
        if not slots.size:
            return
        spans = np.ones(len(slots), np.int64)
        doubtful = np.logical_not(self._ground.admitted(anchors))
        if self._large:
            doubtful = doubtful | np.isin(slots, list(self._large))
        for position in np.flatnonzero(doubtful):
            name, _, size = self.parts[WHO][slots[position]]
            spans[position] = self._fitting_span(name, int(anchors[position]), size)
        left = self._bodies(self.parts[ANCHOR][slots], self.parts[SPAN][slots])
        entered = self._bodies(anchors, spans)
        self.write(ANCHOR, slots, anchors)
        self.write(SPAN, slots, spans)
        self.log(slots, len(slots))
        np.add.at(self._cover, left, np.int32(-1))
        np.add.at(self._cover, entered, np.int32(1))
        if not share and (shared := entered[self._cover[entered] > 1]).size:
            sharers = self._covering(shared[0])[:2]
            raise self._occupied(self.parts[WHO][sharers[0]][0], shared[0], self.parts[WHO][sharers[1]][0])

    def remove(self, name: str) -> None:
        slot = self.slot_of(name)
        self._put(slot, 0, 0)
        self.write(WHO, slot, None)
        del self.slots[name]
        self._large.discard(slot)
        heapq.heappush(self._free, slot)

    def refit(self, edited: int | Indices) -> None:
        """Let large creatures near edited cells shrink or spread."""
        if not self._large:
            return
        cols = self._ground.shape[-1]
        # What a squeezed creature lacks of its full block lies one row or column past the cells that it covers.
        near = np.subtract.outer(edited, (0, 1, cols, cols + 1)).reshape(-1)
        near = near[near >= 0]
        near = near[self._cover[near] > 0]
        if not near.size:
            return
        slots = np.array(sorted(self._large))
        anchors = self.parts[ANCHOR][slots]
        in_range = (anchors <= near.max()) & (anchors + self.parts[SPAN][slots] * (cols + 1) > near.min())
        for slot, anchor in zip(slots[in_range].tolist(), anchors[in_range].tolist(), strict=True):
            span = self._span(anchor, self.parts[WHO][slot][2])
            if span != self.parts[SPAN][slot]:
                self._put(slot, anchor, span)

    def _enrol(self, slot: int, name: str, size: int) -> None:
        self.slots[name] = slot
        if size > 1:
            self._large.add(slot)

    def _add_slots(self) -> None:
        count = len(self.parts[SPAN])
        if not self._cover.size:
            self._cover = np.zeros(self._ground.cells, np.int32)
        for key in (ANCHOR, SPAN):
            self.replace(key, np.concatenate([self.parts[key], np.zeros(count + 16, np.int32)]))
        self._free = list(range(count, 2 * count + 16))

    def _put(self, slot: int, anchor: int, span: int) -> None:
        left = self._body(slot)
        self.write(ANCHOR, slot, anchor)
        self.write(SPAN, slot, span)
        self.log(slot)
        self._cover[left] -= 1
        self._cover[self._block(anchor, span)] += 1

    def _body(self, slot: int) -> Any:
        return self._block(int(self.parts[ANCHOR][slot]), int(self.parts[SPAN][slot]))

    def _block(self, anchor: int, span: int) -> Any:
        return anchor if span == 1 else self._ground.block(anchor, span)

    def _bodies(self, anchors: Indices, spans: Indices) -> Indices:
        wide = [self._block(int(anchors[i]), int(spans[i])) for i in np.flatnonzero(spans > 1)]
        return np.concatenate([anchors[spans == 1], *wide])

    def _span(self, anchor: int, size: int) -> int:
        if size == 1:
            return 1
        ground = self._ground
        block, solid = ground.block(anchor, size), ground.parts.get(("tag", "solid"))
        return size if self._is_room(block) and (solid is None or not solid[block].any()) else size - 1

    def _is_room(self, block: Indices | None) -> bool:
        ground = self._ground
        return block is not None and bool(np.all(ground.admitted(block))) and not ground.has_wall_within(block)

    def _fitting_span(self, name: str, anchor: int, size: int) -> int:
        span = self._span(anchor, size)
        if not (self._ground.admitted(anchor) if span == 1 else self._is_room(self._ground.block(anchor, span))):
            cause = "no mode can enter that cell" if span == 1 else "even squeezed, it meets a wall or the map's edge"
            raise InvalidValueError(f"{name!r} does not fit at {cell_of(anchor, self._ground.shape)}: {cause}.")
        return span

    def _check_vacant(self, name: str, anchor: int, span: int, own_slot: int | None) -> None:
        if span == 1 and not self._cover[anchor]:
            return
        block = np.atleast_1d(self._block(anchor, span))
        own = 0 if own_slot is None else np.isin(block, self._body(own_slot))
        if (taken := block[self._cover[block] > own]).size:
            others = self._covering(taken[0])
            raise self._occupied(name, taken[0], self.parts[WHO][others[others != own_slot][0]][0])

    def _covering(self, index: int) -> Indices:
        anchors, spans = self.parts[ANCHOR], self.parts[SPAN]
        gaps = np.array(cell_of(index, self._ground.shape)) - cells_of(anchors, self._ground.shape)
        within = ((gaps[:, -2:] >= 0) & (gaps[:, -2:] < spans[:, None])).all(axis=1)
        return np.flatnonzero(within & (gaps[:, :-2] == 0).all(axis=1))

    def _occupied(self, name: str, index: int, other: str) -> InvalidValueError:
        cell = cell_of(index, self._ground.shape)
        return InvalidValueError(f"{name!r} would share {cell} with {other!r}. Pass share=True if that is meant.")


_NOBODY: Any = np.zeros(0, np.int32)


class Creatures(Mapping[str, Creature]):
    """A read-only view of a world's creatures, by name."""

    def __init__(self, roster: Roster, guard: Guard) -> None:
        self._roster, self._guard = roster, guard

    def __getitem__(self, name: str) -> Creature:
        with self._guard.lock:
            return self._roster.describe(self._roster.slot_of(name))

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name in self._roster.slots

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._roster.slots))  # a copy, so that a loop may remove the fallen

    def __len__(self) -> int:
        return len(self._roster.slots)

    def __repr__(self) -> str:
        return repr(dict(self))
