//! `foml teach grade` and `foml teach gradescope`, on submissions that the tests write.

#[cfg(target_os = "linux")]
mod class;
#[cfg(target_os = "linux")]
mod format_1;
#[cfg(target_os = "linux")]
mod gradescope;
#[cfg(target_os = "linux")]
mod guards;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod marking;
mod office;
#[cfg(target_os = "linux")]
mod stopping;
#[cfg(target_os = "linux")]
mod verdicts;

#[test]
fn without_the_sandbox_grading_refuses_and_names_the_container() {
    #[cfg(target_os = "linux")]
    let lacks = [libc::SYS_landlock_create_ruleset, libc::SYS_seccomp];
    #[cfg(not(target_os = "linux"))]
    let lacks = [()];
    for _call in lacks {
        let office = office::Office::new(&[office::MEAN]);
        office.hand_in("ada", office::MEAN, "x.mean()");
        let mut grade = office.grade("1");
        #[cfg(target_os = "linux")]
        linux::on_a_kernel_without(&[_call], &mut grade);
        let refusal = office::failure(&mut grade);
        assert!(refusal.contains("container/Dockerfile"), "{refusal}");
        assert!(!office.path("out/grades.csv").exists());
    }
}
