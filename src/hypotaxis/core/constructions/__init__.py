"""The one inventory of constructions. Spans, outcomes, clause levels, units and indices all read it from `Words`."""
