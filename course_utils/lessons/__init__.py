"""One subpackage for each lesson's explorers, figures, exercises and questions."""
