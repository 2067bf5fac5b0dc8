"""The functions that `hallu_core` exports. The command is built on them."""
