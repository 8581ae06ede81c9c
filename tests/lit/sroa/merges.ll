; Selects and phis of a slot's address.
; RUN: verify-pass opt 'sroa<modify-cfg>' %s -o %t
; RUN: FileCheck %s --check-prefixes=CHECK,MODIFY --implicit-check-not=alloca < %t
; RUN: opt-22 -passes=verify -disable-output %t
; RUN: verify-pass opt 'sroa<preserve-cfg>' %s | FileCheck %s --check-prefixes=CHECK,PRESERVE --implicit-check-not=alloca
; RUN: verify-pass sroa --engine lockstep,concrete --accept tested %s

declare void @wait() memory(none) nounwind

; The loads lose the promise, which holds only for the one that is chosen.
; CHECK-LABEL: @select_load(
; CHECK-NEXT: [[OTHER:%.*]] = load i32, ptr %p, align 2{{$}}
; CHECK-NEXT: select i1 %c, i32 %x, i32 [[OTHER]]
define i32 @select_load(i1 %c, i32 %x, ptr dereferenceable(4) align 2 %p) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %chosen = select i1 %c, ptr %slot, ptr %p
  %value = load i32, ptr %chosen, align 4, !noundef !{}
  ret i32 %value
}

; CHECK-LABEL: @unsafe_arm(
; MODIFY: br i1 %c, label %entry.then, label %entry.else, !prof
; MODIFY: entry.else:
; MODIFY-NEXT: load i32, ptr %p
; MODIFY: phi i32 [ %x, %entry.then ]
; PRESERVE: alloca i32
; PRESERVE-NOT: br
define i32 @unsafe_arm(i1 %c, i32 %x, ptr %p) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  %chosen = select i1 %c, ptr %slot, ptr %p, !prof !{!"branch_weights", i32 1, i32 9}
  %value = load i32, ptr %chosen
  ret i32 %value
}

; CHECK-LABEL: @select_store(
; MODIFY: phi i32 [ 1, %entry.else ], [ 2, %entry.then ]
; PRESERVE: alloca i32
define i32 @select_store(i1 %c, ptr %p) {
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  %chosen = select i1 %c, ptr %slot, ptr %p
  store i32 2, ptr %chosen
  %value = load i32, ptr %slot
  ret i32 %value
}

; With %d true both arms are one address, and then %c may be undef.
; CHECK-LABEL: @equal_arms(
; MODIFY: freeze i1 %c
; PRESERVE: alloca i32
define i32 @equal_arms(i1 %c, i1 noundef %d, ptr %p) {
  %slot = alloca i32
  %inner = select i1 %d, ptr %slot, ptr %p
  %chosen = select i1 %c, ptr %slot, ptr %inner
  store i32 2, ptr %chosen
  %value = load i32, ptr %slot
  ret i32 %value
}

; CHECK-LABEL: @gep_of_select(
; CHECK-NEXT: select i1 %c, i32 %x, i32 %y
define i32 @gep_of_select(i1 %c, i32 %x, i32 %y) {
  %a = alloca [2 x i32]
  %b = alloca [2 x i32]
  %a1 = getelementptr inbounds i32, ptr %a, i64 1
  %b1 = getelementptr inbounds i32, ptr %b, i64 1
  store i32 %x, ptr %a1
  store i32 %y, ptr %b1
  %chosen = select i1 %c, ptr %a, ptr %b
  %field = getelementptr inbounds i32, ptr %chosen, i64 1
  %value = load i32, ptr %field
  ret i32 %value
}

; CHECK-LABEL: @index_from_phi(
; CHECK: phi i32 [ %x, %entry ], [ %y, %other ]
define i32 @index_from_phi(i1 noundef %c, i32 %x, i32 %y) {
entry:
  %slot = alloca [2 x i32]
  %second = getelementptr inbounds i32, ptr %slot, i64 1
  store i32 %x, ptr %slot
  store i32 %y, ptr %second
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %index = phi i64 [ 0, %entry ], [ 1, %other ]
  %at = getelementptr inbounds i32, ptr %slot, i64 %index
  %value = load i32, ptr %at
  ret i32 %value
}

; CHECK-LABEL: @phi_load(
; CHECK: other:
; CHECK-NEXT: [[OTHER:%.*]] = load i32, ptr %p
; CHECK: phi i32 [ %x, %entry ], [ [[OTHER]], %other ]
define i32 @phi_load(i1 noundef %c, i32 %x, ptr %p) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %chosen = phi ptr [ %slot, %entry ], [ %p, %other ]
  %value = load i32, ptr %chosen
  ret i32 %value
}

; The call may never return, so %p may be a pointer that is never read.
; CHECK-LABEL: @phi_load_behind_call(
; CHECK: alloca i32
define i32 @phi_load_behind_call(i1 noundef %c, i32 %x, ptr %p) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %chosen = phi ptr [ %slot, %entry ], [ %p, %other ]
  call void @wait()
  %value = load i32, ptr %chosen
  ret i32 %value
}

; CHECK-LABEL: @cycle_of_phis(
; CHECK: alloca i32
define i32 @cycle_of_phis(i1 noundef %c) {
entry:
  %slot = alloca i32
  store i32 3, ptr %slot
  br label %head
head:
  %first = phi ptr [ %slot, %entry ], [ %second, %tail ]
  %value = load i32, ptr %first
  br i1 %c, label %done, label %tail
tail:
  %second = phi ptr [ %first, %head ]
  br label %head
done:
  ret i32 %value
}
