{ global: mpifuzz_serve; mpifuzz_note_report; mpifuzz_prepare; mpifuzz_print_traffic; poll; sched_yield; ucp_worker_progress; local: *; };
