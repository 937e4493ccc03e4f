"""Tables of stacks or prizes, in text or in a workbook."""
