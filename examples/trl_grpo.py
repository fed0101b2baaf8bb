"""Two steps of GRPO on the built-in judge's reward. Run it in the folder that holds `demo/`."""

import opening
from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

reward = opening.TrlReward(pictures="demo/images")
request = "Explain how to make coffee. Show a picture as ![](coffee.jpg)."
prompts = Dataset.from_list([{"prompt": [{"role": "user", "content": request}]}] * 2)
settings = GRPOConfig("grpo", max_steps=2, max_completion_length=32, use_cpu=True, bf16=False)
GRPOTrainer("HuggingFaceTB/SmolLM2-135M-Instruct", reward, settings, prompts).train()
