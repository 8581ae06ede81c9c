; RUN: verify-pass opt mem2reg %s --stats 2>%t | FileCheck %s
; RUN: FileCheck %s --check-prefix STATS <%t
; RUN: verify-pass mem2reg %s
; STATS: 4 mem2reg: phis inserted
; STATS: 6 mem2reg: slots promoted

; CHECK-LABEL: @repeated_and_dead_edges(
; CHECK: %slot.0 = phi i32 [ 1, %entry ], [ 1, %entry ], [ 2, %other ], [ poison, %dead ]
define i32 @repeated_and_dead_edges(i32 %x) {
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  switch i32 %x, label %other [ i32 0, label %join  i32 1, label %join ]
other:
  store i32 2, ptr %slot
  br label %join
dead:
  store i32 %late, ptr %slot
  %late = load i32, ptr %slot
  br label %join
join:
  %value = load i32, ptr %slot
  ret i32 %value
}

; CHECK-LABEL: @pruned(
; CHECK-NOT: phi
; CHECK: ret i32 3
define i32 @pruned(i1 %c) {
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  br i1 %c, label %left, label %join
left:
  store i32 2, ptr %slot
  br label %join
join:
  store i32 3, ptr %slot
  %value = load i32, ptr %slot
  ret i32 %value
}

; Undef must not become a value that may be poison.
; CHECK-LABEL: @undef_entries(
; CHECK: %risky.0 = phi i32 [ undef, %entry ], [ %any, %set ]
; CHECK: add i32 %risky.0, %defined
define i32 @undef_entries(i1 %c, i32 %any, i32 noundef %defined) {
entry:
  %risky = alloca i32
  %safe = alloca i32
  br i1 %c, label %set, label %join
set:
  store i32 %any, ptr %risky
  store i32 %defined, ptr %safe
  br label %join
join:
  %a = load i32, ptr %risky
  %b = load i32, ptr %safe
  %sum = add i32 %a, %b
  ret i32 %sum
}

; A load before the store in one block sees the last iteration's value, not this one's.
; CHECK-LABEL: @lagging(
; CHECK: %slot.0 = phi i32 [ undef, %entry ], [ %i, %loop ]
; CHECK: ret i32 %slot.0
define i32 @lagging() {
entry:
  %slot = alloca i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %slot
  store i32 %i, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 5
  br i1 %more, label %loop, label %done
done:
  ret i32 %old
}

; CHECK-LABEL: @restart(
; CHECK: %slot.0 = phi i32 [ %stale, %entry ], [ undef, %again ]
define i32 @restart(i1 %c, i32 %stale) {
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %stale, ptr %slot
  br i1 %c, label %again, label %join
again:
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @llvm.lifetime.start.p0(ptr %slot)
  br label %join
join:
  %value = load i32, ptr %slot
  ret i32 %value
}
