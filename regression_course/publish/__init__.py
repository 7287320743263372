"""Commands that run the lessons and write the result: `refresh`, `site` and `figures`."""
