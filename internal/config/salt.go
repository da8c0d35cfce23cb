package config

import (
	"slices"
	"strings"

	"brine/internal/value"
)

// features are Salt's settings that restrict access or change results, and that
// Brine lacks. Switched on, each stops the start.
const features = `
always_verify_signature append_minionid_config_dirs autosign_grains_dir client_acl client_acl_blacklist
cmd_blacklist_glob cmd_whitelist_glob decrypt_pillar disable_modules discovery engines event_return ext_job_cache
file_recv fips_mode grains_dirs hgfs_remotes id_function key_pass master_tops minion_id_remove_domain module_dirs
open_mode order_masters outputter_dirs peer peer_run pillar_opts render_dirs rest_tornado return returner_dirs
runner_dirs snapper_states source_address source_interface_name source_publish_port source_ret_port ssl states_dirs
sudo_acl sudo_user svnfs_remotes syndic_master use_master_when_local utils_dirs verify_master_pubkey_sign
whitelist_modules`

// lacks says whether Brine lacks a setting of Salt's, and at which values that makes no difference.
func lacks(name string) (harmless func(value.Value) bool, lacking bool) {
	switch name {
	case "master_job_cache":
		return func(v value.Value) bool { return v == value.String("local_cache") }, true
	case "job_cache":
		return value.Truth, true
	}
	return func(v value.Value) bool { return !value.Truth(v) }, slices.Contains(strings.Fields(features), name)
}

// tuning are Salt's settings that tune its internals, or a feature that another setting switches on.
const tuning = `
acceptance_wait_time_max allow_minion_key_revoke api_logfile api_pidfile archive_jobs autosign_timeout
beacons_before_connect bootstrap_delay cache cache_jobs cache_sreqs client_acl_verify cluster_mode con_cache
cython_enable detect_remote_minions disable_returners drop_messages_signature_fail dummy_pub enable_gpu_grains
enable_legacy_startup_events enable_lspci enable_ssh_minions enable_zip_modules enforce_mine_cache environment
extension_modules features file_buffer_size file_recv_max_size fileserver_interval fileserver_limit_traversal
fileserver_list_cache_time fileserver_verify_config gather_job_timeout grains_cache grains_cache_expiration
grains_refresh_every grains_refresh_pre_exec ipv6 job_cache_store_endtime keep_acl_in_token key_cache key_logfile
keysize local maintenance_interval master_alive_interval master_failback master_failback_interval
master_pubkey_signature master_roots master_shuffle master_sign_key_name master_sign_pubkey master_stats
master_stats_event_iter master_tops_first master_tries master_uri_format master_use_pubkey_signature max_open_files
min_extra_mods minion_data_cache minion_data_cache_events minion_jid_queue_hwm minion_restart_command
minion_sign_messages modules_max_memory multifunc_ordered multiprocessing on_demand_ext_pillar optimization_order
password permissive_pki_access pillar_cache_backend pillar_safe_render_error pillar_version ping_interval
ping_on_rotate preserve_minion_cache process_count_max pub_hwm pub_ret publish_session queue_dirs
random_reauth_delay random_startup_delay regen_thin rejected_retry remote_minions_port require_minion_sign_messages
resolve_dns_fallback restart_on_error retry_dns retry_dns_count rotate_aes_key runner_returns salt_cp_chunk_size
scheduler_before_connect search serial sign_pub_messages signing_key_pass snapper_states_config
sock_dir sock_pool_size sqlite_queue_dir state_aggregate state_queue thin_extra_mods transport unique_jid
update_restart_services update_url username verify_env worker_threads`

// tuningFamilies are the beginnings of more such names.
const tuningFamilies = `
auth_ azurefs_ decrypt_pillar_ django_auth_ eauth_ event_ git_pillar_ gitfs_ gpg_ hgfs_ http_ ipc_ log_ memcache_
mine_ minionfs_ netapi_ pass_ proxy_ reactor_ recon_ return_retry_ roots_ s3fs_ ssh_ svnfs_ syndic_ tcp_ thorium
token_ winrepo_ zmq_ mysql. postgres.`

func isTuning(name string) bool {
	return slices.Contains(strings.Fields(tuning), name) || strings.HasSuffix(name, "_niceness") ||
		slices.ContainsFunc(strings.Fields(tuningFamilies), func(start string) bool { return strings.HasPrefix(name, start) })
}
