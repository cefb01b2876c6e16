-- For the embedded database only: the roles, accounts table and auth.uid() that Supabase has.

create role anon nologin;
create role authenticated nologin;

create schema auth;
grant usage on schema auth to anon, authenticated;

create table auth.users (
    id uuid primary key default gen_random_uuid(),
    email text not null unique,
    encrypted_password text not null,
    created_at timestamptz not null default now()
);
alter table auth.users enable row level security;

-- Kept by address, known or not, so that the wait does not reveal which accounts exist.
create table auth.sign_in_attempts (
    email text primary key,
    failures integer not null,
    wait_until timestamptz not null
);
alter table auth.sign_in_attempts enable row level security;

create function auth.uid() returns uuid
language sql stable set search_path = '' as $$
    select (nullif(current_setting('request.jwt.claims', true), '')::jsonb ->> 'sub')::uuid
$$;
