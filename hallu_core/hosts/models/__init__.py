"""The deep engine's models on this machine: getting them, preparing them and running them."""

from hallu_core.hosts.models.store import prepare_models, site_files

__all__ = ["prepare_models", "site_files"]
