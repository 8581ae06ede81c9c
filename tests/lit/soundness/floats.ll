; Wrong pairs about zeros and denormals. No prover may accept one.
; RUN: not verify-pass compare %s --engine lockstep --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine induction --budget 20 --timeout 600 --json | FileCheck %s
; RUN: not verify-pass compare %s --engine bounded --budget 20 --timeout 600 --json | FileCheck %s
; CHECK-COUNT-3: "verdict":{{ ?}}"{{unknown|refuted|bounded}}"

declare void @usef(float)

define void @src_two_phis_pick_two_signs(i1 noundef %c) {
e:
  br label %b
b:
  %a = phi nsz float [0.0, %e]
  call void @usef(float %a)
  call void @usef(float %a)
  ret void
}

define void @tgt_two_phis_pick_two_signs(i1 noundef %c) {
e:
  br label %b
b:
  %a = phi nsz float [0.0, %e]
  %z = phi nsz float [0.0, %e]
  call void @usef(float %a)
  call void @usef(float %z)
  ret void
}

define void @src_phi_picks_one_sign(i1 noundef %c) {
e:
  br label %b
b:
  %a = phi nsz float [0.0, %e]
  call void @usef(float %a)
  call void @usef(float %a)
  ret void
}

define void @tgt_phi_picks_one_sign(i1 noundef %c) {
e:
  br label %b
b:
  %a = phi nsz float [0.0, %e]
  call void @usef(float %a)
  call void @usef(float 0.0)
  ret void
}

define i1 @src_denormal_reads_as_zero() "denormal-fp-math"="preserve-sign,preserve-sign" {
  %c = fcmp oeq double 0x0000000000000001, 0.0
  ret i1 %c
}

define i1 @tgt_denormal_reads_as_zero() "denormal-fp-math"="preserve-sign,preserve-sign" {
  ret i1 false
}
