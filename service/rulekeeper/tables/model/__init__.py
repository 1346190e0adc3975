"""What a table is, and the questions that can be asked of one. No I/O."""
