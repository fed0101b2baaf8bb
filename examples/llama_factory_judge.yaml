# A LoRA fine-tune of Qwen2-VL as a judge, on what `opening export judge --out judge-data` wrote:
#   llamafactory-cli train examples/llama_factory_judge.yaml [KEY=VALUE ...]
model_name_or_path: Qwen/Qwen2-VL-7B-Instruct
template: qwen2_vl
dataset_dir: judge-data
dataset: opening_judge_train
output_dir: my-judge
# With --held-out in the export, also set eval_dataset=opening_judge_val eval_strategy=epoch.

stage: sft
do_train: true
finetuning_type: lora

# IntJudge's published settings. On N GPUs, divide the accumulation by N to keep a batch of 8.
cutoff_len: 16240
per_device_train_batch_size: 1
gradient_accumulation_steps: 8
learning_rate: 1.0e-4
lr_scheduler_type: cosine
num_train_epochs: 20
bf16: true

# Our own choices. Judge with --image-max-pixels 401408, to see images as in training.
image_max_pixels: 401408
lora_target: all
lora_rank: 8
per_device_eval_batch_size: 1
save_strategy: epoch
save_total_limit: 2
logging_steps: 10
report_to: none
seed: 0
