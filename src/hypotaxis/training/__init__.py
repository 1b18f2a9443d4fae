"""Training and conversion of models. Nothing else imports torch."""
