{ global: mpifuzz_serve; local: *; };
