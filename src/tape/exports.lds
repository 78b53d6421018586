{ global: mpifuzz_intercept; local: *; };
