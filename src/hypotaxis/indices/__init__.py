"""The established indices of complexity and divergence, each a function of counts that add up."""
