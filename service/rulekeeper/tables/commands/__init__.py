"""Every change to a table, and the executor that applies each one."""
