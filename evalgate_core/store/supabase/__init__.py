"""The Supabase transport: its client's auth and `rpc`, with the publishable key alone."""
