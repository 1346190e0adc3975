"""TableService, with its methods in one file for each subject."""
