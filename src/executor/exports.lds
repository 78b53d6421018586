{ global: mpifuzz_serve; sched_yield; ucp_worker_progress; local: *; };
