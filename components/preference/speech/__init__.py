"""From a recording to a word (section 4)."""
