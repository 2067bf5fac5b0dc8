"""An answer against its sources: claims and passages, evidence, findings and readings, one decision."""
