; Wrong pairs about undefined behaviour, control flow and termination.
; None may be proved, and the other rungs must agree that each is wrong.
; RUN: %exits 3 verify-pass compare %s --engine lockstep --json | FileCheck %s --implicit-check-not='"proved"' --implicit-check-not='"unchanged"'
; RUN: %exits 1 verify-pass compare %s --engine concrete,bounded --json | not grep -v '"refuted"'

declare void @step()
declare void @free(ptr) nounwind willreturn
declare void @use(i32)

; CHECK: "src_load_hoisted_over_guard"{{.*}}only the target may have undefined behaviour at `%v = load
define void @src_load_hoisted_over_guard(ptr %p, i1 noundef %c) {
entry:
  br i1 %c, label %then, label %done
then:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  br label %done
done:
  ret void
}
define void @tgt_load_hoisted_over_guard(ptr %p, i1 noundef %c) {
entry:
  %v = load i32, ptr %p
  br i1 %c, label %then, label %done
then:
  call void @use(i32 %v)
  br label %done
done:
  ret void
}

define i32 @src_division_hoisted_over_spin(i32 noundef %d, i1 noundef %c) {
entry:
  br label %spin
spin:
  br i1 %c, label %spin, label %done
done:
  %q = udiv i32 1, %d
  ret i32 %q
}
define i32 @tgt_division_hoisted_over_spin(i32 noundef %d, i1 noundef %c) {
entry:
  %q = udiv i32 1, %d
  br label %spin
spin:
  br i1 %c, label %spin, label %done
done:
  ret i32 %q
}

define void @src_load_sunk_past_free(ptr noundef %p) {
  %v = load i32, ptr %p
  call void @free(ptr %p)
  ret void
}
define void @tgt_load_sunk_past_free(ptr noundef %p) {
  call void @free(ptr %p)
  %v = load i32, ptr %p
  ret void
}

define void @src_load_widened(ptr noundef align 4 dereferenceable(2) %p) {
  %v = load i16, ptr %p
  ret void
}
define void @tgt_load_widened(ptr noundef align 4 dereferenceable(2) %p) {
  %v = load i32, ptr %p
  ret void
}

define void @src_noundef_added(ptr noundef %p) {
  %v = load i32, ptr %p
  ret void
}
define void @tgt_noundef_added(ptr noundef %p) {
  %v = load i32, ptr %p, !noundef !{}
  ret void
}

; CHECK: "src_argument_promise_added"{{.*}}the target adds or changes 'noundef'
define void @src_argument_promise_added(i32 %x) {
  call void @use(i32 %x)
  ret void
}
define void @tgt_argument_promise_added(i32 %x) {
  call void @use(i32 noundef %x)
  ret void
}

define void @src_nounwind_added() {
  call void @step()
  ret void
}
define void @tgt_nounwind_added() {
  call void @step() nounwind
  ret void
}

; Undefined behaviour after a call excuses nothing before it.
define void @src_doomed_later(i32 noundef %x) {
  call void @use(i32 %x)
  unreachable
}
define void @tgt_doomed_later(i32 noundef %x) {
  call void @use(i32 0)
  unreachable
}

define void @src_branch_added(i1 %c) {
entry:
  br label %done
done:
  ret void
}
define void @tgt_branch_added(i1 %c) {
entry:
  br i1 %c, label %done, label %done
done:
  ret void
}

define i32 @src_select_becomes_branch(i1 %c) {
  %a = alloca i32
  %v = select i1 %c, i32 1, i32 2
  ret i32 %v
}
define i32 @tgt_select_becomes_branch(i1 %c) {
entry:
  br i1 %c, label %.then, label %.cont
.then:
  br label %.cont
.cont:
  %v = phi i32 [ 1, %.then ], [ 2, %entry ]
  ret i32 %v
}

define void @src_first_test_dropped(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add i32 %i, 1
  br label %head
done:
  ret void
}
define void @tgt_first_test_dropped(i32 noundef %n) {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %go = icmp slt i32 %next, %n
  br i1 %go, label %body, label %done
done:
  ret void
}

define i32 @src_rotated_exit_value(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %head
done:
  ret i32 %i
}
define i32 @tgt_rotated_exit_value(i32 noundef %n) {
entry:
  %enter = icmp slt i32 0, %n
  br i1 %enter, label %body, label %done
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %next = add i32 %i, 1
  %go = icmp slt i32 %next, %n
  br i1 %go, label %body, label %done
done:
  %v = phi i32 [ 0, %entry ], [ %i, %body ]
  ret i32 %v
}

; CHECK: "src_progress_added"{{.*}}a loop of the target must make progress
define void @src_progress_added(i1 noundef %c) {
entry:
  br label %spin
spin:
  br i1 %c, label %spin, label %done
done:
  ret void
}
define void @tgt_progress_added(i1 noundef %c) {
entry:
  br label %spin
spin:
  br i1 %c, label %spin, label %done, !llvm.loop !0
done:
  ret void
}

define void @src_return_becomes_spin() {
entry:
  ret void
}
define void @tgt_return_becomes_spin() {
entry:
  br label %spin
spin:
  br label %spin
}

define i32 @src_case_dropped(i32 noundef %x) {
entry:
  switch i32 %x, label %other [ i32 1, label %one
                                i32 2, label %two ]
one:
  ret i32 1
two:
  ret i32 2
other:
  ret i32 0
}
define i32 @tgt_case_dropped(i32 noundef %x) {
entry:
  %is = icmp eq i32 %x, 1
  br i1 %is, label %one, label %other
one:
  ret i32 1
other:
  ret i32 0
}

; CHECK: "src_call_dropped"{{.*}}the target lacks a call
define void @src_call_dropped() {
  call void @step()
  ret void
}
define void @tgt_call_dropped() {
  ret void
}

define void @src_assume_added(i1 noundef %c) {
  ret void
}
define void @tgt_assume_added(i1 noundef %c) {
  call void @llvm.assume(i1 %c)
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
