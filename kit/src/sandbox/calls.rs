//! Which system calls a confined command can make. A refused call fails as if Linux had none such.

use std::collections::BTreeMap;

use anyhow::Result;
use libc::c_long;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// The C library then falls back from `clone3`, whose flags a filter cannot see, to `clone`.
const REFUSE: SeccompAction = SeccompAction::Errno(libc::ENOSYS as u32);

/// Enough to start, compute, print and end. There is no socket, signal or new process among these.
const FOR_A_PROGRAM: &[c_long] = &[
    libc::SYS_brk,
    libc::SYS_clock_gettime,
    libc::SYS_clock_nanosleep,
    libc::SYS_execve,
    libc::SYS_exit,
    libc::SYS_exit_group,
    libc::SYS_fstat,
    libc::SYS_futex,
    libc::SYS_getcwd,
    libc::SYS_getpid,
    libc::SYS_getrandom,
    libc::SYS_gettid,
    libc::SYS_lseek,
    libc::SYS_madvise,
    libc::SYS_mprotect,
    libc::SYS_mremap,
    libc::SYS_munmap,
    libc::SYS_nanosleep,
    libc::SYS_newfstatat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_arch_prctl,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_poll,
    libc::SYS_ppoll,
    libc::SYS_pread64,
    libc::SYS_read,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_readlink,
    libc::SYS_readlinkat,
    libc::SYS_restart_syscall,
    libc::SYS_rseq,
    libc::SYS_rt_sigaction,
    libc::SYS_rt_sigprocmask,
    libc::SYS_rt_sigreturn,
    libc::SYS_sched_getaffinity,
    libc::SYS_sched_yield,
    libc::SYS_set_robust_list,
    libc::SYS_set_tid_address,
    libc::SYS_sigaltstack,
    libc::SYS_statx,
    libc::SYS_write,
    libc::SYS_writev,
];

/// The compiler and the linker are the system's own, and their needs vary, so these are named
/// instead: the ways to reach a network or another process, and to leave the process group.
const NOT_FOR_A_COMPILER: &[c_long] = &[
    libc::SYS_connect,
    libc::SYS_io_uring_setup,
    libc::SYS_keyctl,
    libc::SYS_kill,
    libc::SYS_pidfd_getfd,
    libc::SYS_pidfd_send_signal,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_ptrace,
    libc::SYS_setpgid,
    libc::SYS_setsid,
    libc::SYS_socket,
    libc::SYS_truncate,
];

pub struct Filters {
    pub compiler: BpfProgram,
    pub program: BpfProgram,
}

impl Filters {
    pub fn new() -> Result<Self> {
        let has = |mask: i32, bits: i32| (MaskedEq(mask as u64), bits as u64);
        let mut allowed = whatever_the_arguments(FOR_A_PROGRAM);
        for (call, argument, (comparison, value)) in [
            // Threads, but no processes.
            (
                libc::SYS_clone,
                0,
                has(libc::CLONE_THREAD, libc::CLONE_THREAD),
            ),
            // Standard input is what ends the program if the grader is killed.
            (libc::SYS_close, 0, (Ne, 0)),
            (libc::SYS_fcntl, 1, (Eq, libc::F_GETFD as u64)),
            // Shared memory can be held without being counted.
            (libc::SYS_mmap, 3, has(libc::MAP_SHARED, 0)),
            // Before Linux 6.2, Landlock lets a file be emptied by opening it to read.
            (libc::SYS_openat, 2, has(libc::O_TRUNC, 0)),
            (libc::SYS_openat, 2, has(libc::O_ACCMODE, libc::O_WRONLY)),
        ] {
            let rule = only_if(argument, comparison, value)?;
            allowed.entry(call).or_default().push(rule);
        }
        let refused = whatever_the_arguments(NOT_FOR_A_COMPILER);
        let processor = std::env::consts::ARCH.try_into()?;
        let allow = SeccompAction::Allow;
        Ok(Self {
            compiler: SeccompFilter::new(refused, allow.clone(), REFUSE, processor)?.try_into()?,
            program: SeccompFilter::new(allowed, REFUSE, allow, processor)?.try_into()?,
        })
    }

    /// Tries a filter on a thread that has nothing else to do.
    pub fn are_enforced(&self) -> bool {
        let try_one = || seccompiler::apply_filter(&self.compiler).is_ok();
        std::thread::scope(|scope| scope.spawn(try_one).join().unwrap_or(false))
    }
}

fn whatever_the_arguments(calls: &[c_long]) -> BTreeMap<i64, Vec<SeccompRule>> {
    calls.iter().map(|call| (*call, Vec::new())).collect()
}

fn only_if(argument: u8, comparison: SeccompCmpOp, value: u64) -> Result<SeccompRule> {
    let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value)?;
    Ok(SeccompRule::new(vec![condition])?)
}
