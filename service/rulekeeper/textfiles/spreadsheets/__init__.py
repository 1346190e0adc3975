"""Reads CSV files as spreadsheet programs and people save them."""
