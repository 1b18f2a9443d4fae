"""Machine translation: the models that give candidates, and the checks and repairs around them."""
