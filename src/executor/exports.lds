{ global: mpifuzz_serve; mpifuzz_note_report; mpifuzz_prepare; mpifuzz_print_traffic; poll; sched_yield; ucp_worker_progress; process_vm_readv; process_vm_writev; local: *; };
