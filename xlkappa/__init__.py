"""Weighted Cohen's kappa for people who work in Excel."""

from xlkappa.core.api import from_counts, weighted_kappa
from xlkappa.core.diagnostics import Diagnostics
from xlkappa.core.errors import InputError
from xlkappa.core.ledger import Ledger
from xlkappa.core.notes import notes
from xlkappa.core.resampling import bootstrap

__version__ = "0.1.0"
__all__ = ["Diagnostics", "InputError", "Ledger", "bootstrap", "from_counts", "notes", "weighted_kappa"]
