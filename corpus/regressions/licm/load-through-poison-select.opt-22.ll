; verify-pass case, format 1
; command: verify-pass licm %s --opt opt-22
; expect: refuted
; kind: undefined-behaviour
; reason: the target has undefined behaviour (load through poison) where the source loops forever
; witness: w1/a,i1:poison/o,cell.i32.0,0x800000000,4,0,0/s,27
; known: a fault of LLVM 15, 16, 19 and 22
; note: A load is speculated because both arms of its select are dereferenceable, although the condition may be poison.

@cell.i32.0 = external global i32, align 4

define void @f(i1 %c) {
entry:
  %slot = alloca i8, align 1
  br label %loop

loop:
  br i1 false, label %body, label %loop

body:
  %select = select i1 %c, ptr @cell.i32.0, ptr %slot
  %load = load i8, ptr %select, align 1
  call void @use.i8(i8 %load)
  br label %loop
}

declare void @use.i8(i8) #0

attributes #0 = { memory(inaccessiblemem: readwrite) }
