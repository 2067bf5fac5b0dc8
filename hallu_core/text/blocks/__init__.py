"""A text as blocks that keep their offsets and know what they stand under, for answers and sources alike."""

from hallu_core.text.blocks.block import Block, Cell, Row
from hallu_core.text.blocks.layout import read_blocks

__all__ = ["Block", "Cell", "Row", "read_blocks"]
