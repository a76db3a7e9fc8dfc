"""Checking SPSS output: files -> tables -> printed figures -> comparison with a ledger."""
