"""What is said of the verdicts: reasons, figures, tables and wording."""
