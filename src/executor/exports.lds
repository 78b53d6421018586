{ global: mpifuzz_serve; sched_yield; local: *; };
