{ global: mpifuzz_serve; mpifuzz_note_report; sched_yield; ucp_worker_progress; local: *; };
