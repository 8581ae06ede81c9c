; RUN: verify-pass opt lcssa %s -o %t && FileCheck %s <%t && opt-22 -disable-output %t
; RUN: verify-pass lcssa %s

; CHECK-LABEL: @two_levels(
; CHECK: %v.lcssa = phi i1 [ %v, %inner ]
; CHECK: %v.lcssa.lcssa = phi i1 [ %v.lcssa, %latch ]
; CHECK: ret i1 %v.lcssa.lcssa
define i1 @two_levels(ptr %p) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %v = load volatile i1, ptr %p
  br i1 %v, label %inner, label %latch
latch:
  %w = load volatile i1, ptr %p
  br i1 %w, label %outer, label %done
done:
  ret i1 %v
}

; A phi with nnan is poison where the value is a NaN, so it is not reused.
; CHECK-LABEL: @flagged_phi(
; CHECK: ret float %v.lcssa
define float @flagged_phi(float %x, i1 %a, ptr %p) {
entry:
  br label %loop
loop:
  %v = fneg float %x
  br i1 %a, label %loop, label %done
done:
  %old = phi nnan float [ %v, %loop ]
  store float %old, ptr %p
  ret float %v
}

; CHECK-LABEL: @joined_exits(
; CHECK: %[[LEFT:.*]] = phi i32 [ %v, %loop ]
; CHECK: %[[JOIN:.*]] = phi i32 [ %v, %latch ], [ %[[LEFT]], %left ]
; CHECK: ret i32 %[[JOIN]]
; CHECK: ret i32 poison
define i32 @joined_exits(i32 %x, i1 %a, i1 %b) {
entry:
  br label %loop
loop:
  %v = add i32 %x, 1
  br i1 %a, label %left, label %latch
latch:
  br i1 %b, label %loop, label %join
left:
  br label %join
join:
  ret i32 %v
dead:
  ret i32 %v
}

; A marker must name the slot itself.
; CHECK-LABEL: @slot_ends_after_the_loop(
; CHECK-NOT: phi
; CHECK: call void @llvm.lifetime.end.p0(ptr %slot)
define void @slot_ends_after_the_loop(i1 noundef %again) {
entry:
  br label %loop
loop:
  %slot = alloca i8
  br i1 %again, label %loop, label %exit
exit:
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}

; CHECK-LABEL: @use_after_two_exits(
; CHECK: join:
; CHECK-NEXT: [[MERGED:%.*]] = phi i32 [ %i.lcssa{{.*}} ], [ %i.lcssa{{.*}} ]
; CHECK-NEXT: ret i32 [[MERGED]]
define i32 @use_after_two_exits(i32 %n, i1 %early) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %first
body:
  br i1 %early, label %second, label %latch
latch:
  %next = add i32 %i, 1
  br label %loop
first:
  br label %join
second:
  br label %join
join:
  ret i32 %i
}

; An exit that cannot be dedicated to the loop.
; CHECK-LABEL: @shared_exit_of_indirectbr(
; CHECK: exit:
; CHECK-NEXT: phi i8 [ %v, %body ], [ %v.lcssa, %early ]
define i8 @shared_exit_of_indirectbr(i8 %x, i1 noundef %leaves, i1 noundef %again) {
entry:
  %to = select i1 %again, ptr blockaddress(@shared_exit_of_indirectbr, %latch), ptr blockaddress(@shared_exit_of_indirectbr, %exit)
  br label %loop
loop:
  %v = add i8 %x, 1
  br i1 %leaves, label %early, label %body
body:
  indirectbr ptr %to, [label %latch, label %exit]
latch:
  br label %loop
early:
  br label %exit
exit:
  ret i8 %v
}
