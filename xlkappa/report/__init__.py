"""Views of a ledger: terminal text, JSON, APA sentences, pictures and scripts."""
